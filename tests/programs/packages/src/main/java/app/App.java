package app;

import app.words.Greeting;

public class App {
    public static void main(String[] args) throws Exception {
        System.out.println(Greeting.read());
    }
}
