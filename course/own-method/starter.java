public class Main {
  // TODO: write isPrime

  public static void main(String[] args) {
    // Call it here to try it out.
  }
}
