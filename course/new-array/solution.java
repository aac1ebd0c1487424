import java.util.Arrays;

public class Main {
  static int[] reversed(int[] a) {
    int[] b = new int[a.length];
    for (int i = 0; i < a.length; i++) {
      b[i] = a[a.length - 1 - i];
    }
    return b;
  }

  public static void main(String[] args) {
    int[] r = reversed(new int[] {1, 2});
    System.out.println(Arrays.toString(r));
  }
}
