public class Main {
  static int share(int nuts, int people) {
    if (people < 1) {
      throw new IllegalArgumentException(
          "nobody to share with");
    }
    return nuts / people;
  }

  public static void main(String[] args) {
    System.out.println(share(12, 4));
  }
}
