public class Main {
  static int max(int[] a) {
    int best = a[0];
    for (int n : a) {
      if (n > best) {
        best = n;
      }
    }
    return best;
  }

  public static void main(String[] args) {
    int[] scores = {4, 9, 2};
    System.out.println(max(scores));
  }
}
