public class Main {
  static int max(int[] a) {
    return 0; // TODO
  }

  public static void main(String[] args) {
    int[] scores = {4, 9, 2};
    System.out.println(max(scores));
  }
}
