record Point(int x, int y) {
  // TODO: the method plus
}

public class Main {
  public static void main(String[] args) {
    Point p = new Point(1, 2);
    System.out.println(p);
  }
}
