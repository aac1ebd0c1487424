import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int year = in.nextInt();
    boolean leap = false; // TODO
    System.out.println(leap);
  }
}
