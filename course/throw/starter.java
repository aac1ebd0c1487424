public class Main {
  static int share(int nuts, int people) {
    // TODO: refuse fewer than 1 person
    return nuts / people;
  }

  public static void main(String[] args) {
    System.out.println(share(12, 4));
  }
}
