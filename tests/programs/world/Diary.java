import java.nio.file.*;

/** A live run is held at the write, and a full run goes through with it. */
public class Diary {
    public static void main(String[] args) throws Exception {
        Path diary = Path.of("diary.txt");
        System.out.print(Files.readString(diary));
        Files.writeString(diary, "second entry\n", StandardOpenOption.APPEND);
        System.out.print(Files.readString(diary));
    }
}
