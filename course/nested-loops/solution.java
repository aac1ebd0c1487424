import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int n = in.nextInt();
    for (int row = 1; row <= n; row++) {
      for (int i = 0; i < row; i++) {
        System.out.print("*");
      }
      System.out.println();
    }
  }
}
