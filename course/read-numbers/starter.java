import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int price = in.nextInt();
    // TODO: read the rest, print change
  }
}
