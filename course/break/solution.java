import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int count = 0;
    while (true) {
      int n = in.nextInt();
      if (n == 0) {
        break;
      }
      if (n > 10) {
        count++;
      }
    }
    System.out.println(count);
  }
}
