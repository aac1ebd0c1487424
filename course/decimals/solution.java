public class Main {
  public static void main(String[] args) {
    int a = 7;
    int b = 8;
    double mean = (a + b) / 2.0;
    System.out.println(mean);
  }
}
