public class Twelve {
    public static void main(String[] args) {
        System.out.println(12);
    }
}
