package dev.rehearse.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.setDefaultAssertionTimeout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.rehearse.testkit.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A person with Chromium, signed in to a project of their own. A script's error, or a breach of the content policy, fails the test. */
abstract class Browsing extends Team {
    private static Browser browser;

    Page page;
    private final List<String> errors = new ArrayList<>();

    @BeforeEach
    void openBrowser() {
        page = browser().newPage();
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                errors.add(message.text());
            }
        });
        open("/batches");
        signIn(team.key());
    }

    @AfterEach
    void closeBrowser() {
        if (page != null) {
            page.close();
        }
        assertThat(errors).isEmpty();
    }

    void signIn(String key) {
        page.getByLabel("API key").fill(key);
        button("Sign in").click();
    }

    void open(String path) {
        page.navigate(team.url() + path);
    }

    Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator link(String name) {
        return page.getByRole(
                AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator content() {
        return page.locator("main");
    }

    /** In light and in dark. */
    void assertAccessible() {
        assertThat(errors).isEmpty();
        for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
            assertThat(new AxeBuilder(page)
                            .analyze().getViolations().stream()
                                    .filter(broken ->
                                            Set.of("serious", "critical").contains(broken.getImpact()))
                                    .map(broken -> broken.getId() + ": "
                                            + broken.getNodes().getFirst().getHtml()))
                    .as(page.url() + " in " + scheme)
                    .isEmpty();
        }
        // The checker adds styles of its own, which the content policy refuses.
        errors.clear();
    }

    static Browser browser() {
        if (browser == null) {
            Optional<Path> chromium = Programs.find("chromium");
            assumeTrue(chromium.isPresent(), "There is no chromium on the PATH");
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
            setDefaultAssertionTimeout(30_000);
            browser = playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(chromium.get()));
        }
        return browser;
    }
}
