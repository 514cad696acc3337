package dev.rehearse.platform.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScrubberTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db/x?user=me&password=pw&ssl=true  | jdbc:postgresql://db/x?user=me&password=[hidden]&ssl=true
            postgres://me:p@ss@db:5432/x                         | postgres://me:[hidden]@db:5432/x
            PlainLoginModule required password="two words";      | PlainLoginModule required password=[hidden];
            Authorization: Bearer sk-1 was refused               | Authorization: Bearer [hidden] was refused
            neither first-long-secret nor second-long-secret     | neither [hidden] nor [hidden]
            at dev.rehearse.Worker, http://judge:8080/q          | at dev.rehearse.Worker, http://judge:8080/q
            """)
    void itHidesSecretsAndNothingElse(String line, String clean) {
        Scrubber scrubber = new Scrubber(List.of("first-long-secret, second-long-secret", "rehearse"));

        assertThat(scrubber.scrub(line)).isEqualTo(clean);
    }
}
