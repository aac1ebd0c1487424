public class Main {
  static boolean isPrime(int n) {
    for (int d = 2; d < n; d++) {
      if (n % d == 0) {
        return false;
      }
    }
    return n >= 2;
  }

  public static void main(String[] args) {
    System.out.println(isPrime(7));
  }
}
