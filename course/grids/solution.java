public class Main {
  static int columnSum(int[][] g, int c) {
    int sum = 0;
    for (int[] row : g) {
      sum += row[c];
    }
    return sum;
  }

  public static void main(String[] args) {
    int[][] g = {{1, 2}, {3, 4}};
    System.out.println(columnSum(g, 1));
  }
}
