public class Sum {
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 1; i <= 3; i++) {
            sum += i;

        System.out.println(sum);
    }
}
