import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Date;
import java.util.TimeZone;
import org.quartz.CronExpression;

/** Answers questions about Quartz. See compare.py for the protocol. */
public class Quartz {
  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in)).lines().map(Quartz::answer).forEach(System.out::println);
  }

  static String answer(String question) {
    String[] parts = question.split("\t");
    CronExpression expression;
    try {
      expression = new CronExpression(parts[0]);
    } catch (java.text.ParseException refusal) {
      return "refused";
    }
    expression.setTimeZone(TimeZone.getTimeZone(parts[1]));
    StringBuilder times = new StringBuilder();
    Date at = new Date(Long.parseLong(parts[2]) * 1000);
    for (int left = Integer.parseInt(parts[3]); left > 0 && (at = expression.getTimeAfter(at)) != null; left--) {
      times.append(at.getTime() / 1000).append(' ');
    }
    return times.toString();
  }
}
