public class Main {
  static String flip(String name) {
    return name; // TODO
  }

  public static void main(String[] args) {
    String name = flip("Ada Lovelace");
    System.out.println(name);
  }
}
