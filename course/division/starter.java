public class Main {
  public static void main(String[] args) {
    int total = 135;
    int hours = 0; // TODO
    int mins = 0; // TODO
    System.out.print(hours + " h ");
    System.out.println(mins + " min");
  }
}
