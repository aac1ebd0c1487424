import java.util.Arrays;

public class Main {
  static int[] reversed(int[] a) {
    return a; // TODO
  }

  public static void main(String[] args) {
    int[] r = reversed(new int[] {1, 2});
    System.out.println(Arrays.toString(r));
  }
}
