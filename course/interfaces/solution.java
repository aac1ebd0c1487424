interface Shape {
  int area();
}

class Square implements Shape {
  private int side;
  Square(int side) { this.side = side; }
  public int area() { return side * side; }
}

class Rect implements Shape {
  private int width;
  private int height;

  Rect(int width, int height) {
    this.width = width;
    this.height = height;
  }

  public int area() {
    return width * height;
  }
}

public class Main {
  public static void main(String[] args) {
    Shape s = new Square(3);
    System.out.println(s.area());
  }
}
