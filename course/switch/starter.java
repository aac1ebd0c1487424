import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int month = in.nextInt();
    int days = 0; // TODO: use a switch
    System.out.println(days);
  }
}
