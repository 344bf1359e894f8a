package dev.pgduel.report.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.MadeRun;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.w3c.dom.Document;

class PageTest {
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private static final String HOSTILE = "=1+<img src=x onerror=alert(1)>|`*\"";

    @TempDir
    Path folder;

    @BeforeEach
    void storeARunWithAHostileLabel() {
        Analysis.of(
                        new MadeRun()
                                .with("base", 10_000)
                                .with(HOSTILE, 20_000)
                                .with("control", 10_000)
                                .build(),
                        null)
                .store(folder, List.of());
    }

    @Test
    void aLabelStaysTextInEveryFile() throws Exception {
        assertThat(folder.resolve("report.md"))
                .content()
                .contains("=1+&lt;img src=x onerror=alert(1)&gt;\\|\\`\\*")
                .doesNotContain("<img");
        assertThat(Files.readAllLines(folder.resolve("results.csv")))
                .hasSize(1 + 3 * 2 * 3)
                .filteredOn(line -> line.contains("=1+"))
                .hasSize(6)
                .allMatch(line -> line.startsWith("\"'=1+"));
        assumeTrue(Svg.canDraw(), "this JVM has no fonts to draw with");
        Document chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("rate.svg").toFile());
        assertThat(chart.getDocumentElement().getTextContent()).contains(HOSTILE);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"1280, 800, light, 'rgba(255, 255, 255, 1)'", "375, 667, dark, 'rgba(20, 23, 28, 1)'"})
    void thePageOpensOnTheAnswerWithNoNetwork(int width, int height, String theme, String background) {
        Optional<File> browser = program("chromium");
        Optional<File> driver = program("chromedriver");
        assumeTrue(browser.isPresent() && driver.isPresent(), "chromium and chromedriver are not on the PATH");
        ChromeOptions options = new ChromeOptions()
                .setBinary(browser.get())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // It warns when the browser is newer than its typed DevTools bindings, which are not used here.
        SELENIUM.setLevel(Level.SEVERE);
        ChromeDriver page = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(driver.get())
                        .build(),
                options);
        try {
            page.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 500));
            page.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
            page.get(folder.resolve("report.html").toUri().toString());

            assertThat(page.findElement(By.id("answer")).getText())
                    .startsWith("Fastest for an echo")
                    .contains(HOSTILE + " 2.00x");
            assertThat((Boolean) page.executeScript(
                            "return document.getElementById('answer').getBoundingClientRect().bottom < innerHeight"))
                    .isTrue();
            assertThat(page.findElement(By.tagName("figure")).getDomAttribute("aria-label"))
                    .isEqualTo("Speed against base, with 95% intervals");
            assertThat(page.findElement(By.tagName("figure")).getLocation().y)
                    .as("on a phone, one swipe away")
                    .isLessThan(width < 500 ? 2 * height : height / 2 + 200);
            assertThat(page.executeScript("return document.documentElement.scrollWidth"))
                    .matches(found -> (Long) found <= width);
            assertThat(page.executeScript("return performance.getEntriesByType('resource').length"))
                    .isEqualTo(0L);
            assertThat(page.findElements(By.cssSelector("img, script"))).isEmpty();
            assertThat(page.findElement(By.tagName("body")).getCssValue("background-color"))
                    .isEqualTo(background);
            assertThat(page.findElements(By.tagName("svg")))
                    .filteredOn(chart -> chart.isDisplayed())
                    .hasSizeGreaterThan(3)
                    .allMatch(chart -> chart.getSize().width > 300);
            assertThat(page.findElement(By.cssSelector("svg text")).getCssValue("fill"))
                    .isEqualTo(theme.equals("dark") ? "rgb(226, 230, 235)" : "rgb(34, 38, 43)");
        } finally {
            page.quit();
        }
    }

    private static Optional<File> program(String name) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst();
    }
}
