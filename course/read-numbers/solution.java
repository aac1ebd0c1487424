import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int price = in.nextInt();
    int count = in.nextInt();
    int paid = in.nextInt();
    int left = paid - price * count;
    System.out.println("Change: " + left);
  }
}
