public class Main {
  static int digitSum(int n) {
    return n; // TODO
  }

  public static void main(String[] args) {
    System.out.println(digitSum(472));
  }
}
