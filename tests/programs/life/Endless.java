public class Endless {
    public static void main(String[] args) {
        for (long n = 0; ; n++) {
            System.out.println(n + " " + "=".repeat(500));
        }
    }
}
