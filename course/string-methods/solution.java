public class Main {
  static String flip(String name) {
    int gap = name.indexOf(" ");
    String first = name.substring(0, gap);
    String last = name.substring(gap + 1);
    return last + ", " + first;
  }

  public static void main(String[] args) {
    String name = flip("Ada Lovelace");
    System.out.println(name);
  }
}
