import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int score = in.nextInt();
    String grade = "?";
    // TODO: choose the grade
    System.out.println(grade);
  }
}
