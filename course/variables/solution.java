public class Main {
  public static void main(String[] args) {
    int width = 4;
    int height = 3;
    int area = width * height;
    System.out.println("Area: " + area);
  }
}
