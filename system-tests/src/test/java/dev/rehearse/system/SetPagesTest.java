package dev.rehearse.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.rehearse.core.run.Messages;
import dev.rehearse.testkit.Reply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SetPagesTest extends Browsing {
    private static final String THREADS = """
            {"id": "parcel", "messages": [{"role": "user", "content": "Where is my parcel?"}]}
            {"id": "refund", "messages": [{"role": "user", "content": "I want a refund."}]}
            """;

    @BeforeEach
    void scriptModels() {
        provider.model("agent", Reply.text("Gladly."));
        provider.model("judge", Reply.scores(Map.of("polite", true, "tone", 7.5)));
    }

    @Test
    void aPersonGoesFromAnEmptyProjectToAScheduledAndScoredSet() {
        team.send("DELETE", "connections/mock", "");
        link("Sets").click();
        assertThat(page.locator("[aria-current=step]")).containsText("Connect a model");
        assertAccessible();
        addConnection();

        link("Sets").click();
        link("Write criteria").click();
        field("Name").fill("support");
        field("Name of the criterion").fill("tone");
        field("Type of answer").selectOption("number");
        field("Question for the judge").fill("How warm was it?");
        field("Passes").selectOption("above");
        field("Score").fill("7.05");
        button("Add a criterion").click();
        field("Name of the criterion").last().fill("polite");
        button("Move criterion 2 up").press("Enter");
        assertThat(button("Move criterion 1 up")).isFocused();
        button("Save").click();
        assertThat(field("Question for the judge").first()).hasAttribute("aria-invalid", "true");
        assertAccessible();
        field("Question for the judge").first().fill("Was it polite?");
        button("Save").click();

        link("make a set").click();
        field("Name").fill("daily");
        field("Agent's model").fill("agent");
        field("Prompt").fill("Be kind.");
        field("Documents").setInputFiles(file("policy.md", "Refunds take 14 days."));
        field("Upload threads").setInputFiles(file("threads.jsonl", THREADS));
        assertThat(field("Replay refund")).isVisible();
        field("Search threads").fill("WHERE");
        assertThat(field("Replay refund")).hasCount(0);
        field("Replay parcel").check();
        button("Add a case").click();
        field("Customer's line 1").fill("Hello");
        field("Judge's model").fill("judge");
        field("Frequency").selectOption("other");
        field("Interval").fill("often");
        button("Create the set").click();
        assertThat(field("Interval")).isFocused();
        assertThat(field("Prompt")).hasValue("Be kind.");
        assertAccessible();
        field("Interval").fill("2s");
        button("Create the set").click();

        assertThat(page.locator("tbody tr").last()).containsText("scheduled");
        button("Pause").click();
        assertThat(page.locator("tbody tr").last()).containsText("2 passed");
        assertThat(page.locator(".figures")).containsText("paused");
        assertAccessible();
        assertThat(team.get("results?suite=daily").at("/rows/0/scores").toString())
                .isEqualTo("{\"polite\":true,\"tone\":7.5}");
        assertThat(Messages.text(
                        provider.requests("agent").getFirst().messages().getFirst()))
                .contains("Be kind.", "14 days");

        link("support").click();
        field("Score").fill("8");
        button("Try the draft").click();
        assertThat(page.locator(".tried .badge.fail").last()).containsText("7.5");
        assertAccessible();
        assertThat(team.get("criteria/support").at("/criteria/1/pass/above").asDouble())
                .isEqualTo(7.05);
    }

    @Test
    void twoEditsOfAPushedSetBothSurviveWithWhatTheFormDoesNotShow() {
        String suite = "# Ours.\n" + Shop.suite("mock", 1);
        team.post("suites", suite);
        open("/sets/shop/edit");
        field("Prompt").fill("Be brief.");
        button("Add a case").click();
        field("Customer's line 1").last().fill("Mine");
        team.post("suites", suite + "  - {name: other, says: [Theirs]}\ntrials: 2\n");

        button("Save").click();
        assertThat(content()).containsText("Somebody else saved");
        assertThat(field("Trials")).hasValue("2");
        assertAccessible();
        button("Save").click();

        assertThat(page.locator(".figures")).containsText("6 runs");
        link("Versions").click();
        assertThat(page.locator(".diff del")).hasCount(1);
        assertThat(page.locator(".diff")).containsText("Be brief.");
        assertAccessible();
        assertThat(team.get("suites/shop/source").path("text").asText())
                .contains("# Ours.", "when: vars.late}]", "[Theirs]", "Mine");
    }

    @Test
    void aLongSetFoldsItsEarlierCasesAndKeepsThem() {
        team.post("suites", Shop.suite("mock", 60));
        open("/sets/shop/edit");
        assertThat(field("Name of the case")).hasCount(50);
        field("Customer's line 1").last().fill("Mine");
        button("Save").click();
        assertThat(page.locator(".figures")).containsText("60 runs");

        open("/sets/shop/edit");
        button("Show the 10 earlier cases").click();
        assertThat(field("Name of the case")).hasCount(60);
        assertThat(field("Customer's line 1").last()).hasValue("Mine");
    }

    @Test
    void aSetIsRunCancelledAndRemoved() {
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        provider.model("agent", request -> answer.join());
        team.post("suites", Shop.suite("mock", 2));
        try {
            link("Sets").click();
            button("Run").click();
            assertThat(content()).containsText("2 to go");
            assertAccessible();
            button("Cancel").click();
            assertThat(content()).containsText("2 in error");
        } finally {
            answer.complete(Reply.text("Late."));
        }

        link("shop").click();
        page.onDialog(question -> question.accept());
        button("Remove").click();
        assertThat(content()).containsText("Three steps");
    }

    private void addConnection() {
        link("Settings").click();
        button("Add a connection").click();
        page.getByLabel("Provider").selectOption("Another OpenAI-compatible server");
        page.getByLabel("Name").fill("mock");
        page.getByLabel("Address").fill(provider.url());
        button("Save and test").click();
        page.getByLabel("Try a model").waitFor();
        button("Close").click();
    }

    private Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    private static FilePayload file(String name, String text) {
        return new FilePayload(name, "text/plain", text.getBytes(UTF_8));
    }
}
