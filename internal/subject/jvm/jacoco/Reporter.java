import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import org.jacoco.cli.internal.Main;

/** Runs JaCoCo's command line once for each line of input, and answers each with its status. */
public class Reporter {
    public static void main(String[] unused) throws Exception {
        Constructor<Main> command = Main.class.getDeclaredConstructor(String[].class);
        command.setAccessible(true);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            PrintWriter discard = new PrintWriter(new StringWriter());
            int status = command.newInstance((Object) line.split(" ")).execute(discard, discard);
            System.out.println("status " + status);
        }
    }
}
