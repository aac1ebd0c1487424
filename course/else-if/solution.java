import java.util.Scanner;

public class Main {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int score = in.nextInt();
    String grade = "?";
    if (score >= 90) {
      grade = "A";
    } else if (score >= 75) {
      grade = "B";
    } else if (score >= 50) {
      grade = "C";
    } else {
      grade = "F";
    }
    System.out.println(grade);
  }
}
