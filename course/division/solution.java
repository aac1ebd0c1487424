public class Main {
  public static void main(String[] args) {
    int total = 135;
    int hours = total / 60;
    int mins = total % 60;
    System.out.print(hours + " h ");
    System.out.println(mins + " min");
  }
}
