import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int count = 0;
    // TODO: read until 0, and count
    System.out.println(count);
  }
}
