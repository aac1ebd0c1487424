interface Shape {
  int area();
}

class Square implements Shape {
  private int side;
  Square(int side) { this.side = side; }
  public int area() { return side * side; }
}

// TODO: class Rect

public class Main {
  public static void main(String[] args) {
    Shape s = new Square(3);
    System.out.println(s.area());
  }
}
