public class Main {
  public static void main(String[] args) {
    String city = "Oslo";
    System.out.println("Welcome to);
    System.out.println(City);
    System.out.println("Enjoy!")
  }
}
