public class Main {
  static int columnSum(int[][] g, int c) {
    return 0; // TODO
  }

  public static void main(String[] args) {
    int[][] g = {{1, 2}, {3, 4}};
    System.out.println(columnSum(g, 1));
  }
}
