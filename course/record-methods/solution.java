record Point(int x, int y) {
  Point plus(Point other) {
    return new Point(
        x + other.x(), y + other.y());
  }
}

public class Main {
  public static void main(String[] args) {
    Point p = new Point(1, 2);
    System.out.println(p);
  }
}
