package dev.rehearse.platform.evaluation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.criteria.CriteriaReader;
import dev.rehearse.core.criteria.Criterion;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.mask.Masks;
import dev.rehearse.core.report.Gate;
import dev.rehearse.core.rules.Rule;
import dev.rehearse.core.rules.RuleReader;
import dev.rehearse.core.suite.Checks;
import dev.rehearse.core.suite.JudgeReader;
import dev.rehearse.core.suite.Library;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.ModelRef;
import dev.rehearse.core.text.Hashes;
import dev.rehearse.platform.Settings;
import dev.rehearse.platform.blob.Blobs;
import dev.rehearse.platform.catalog.Catalog;
import dev.rehearse.platform.message.Span;
import dev.rehearse.platform.outage.Coalescer;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Reads what a request asks of a judge: its goal, rubric and rules. */
@Singleton
public class Questions {
    /** How long a dead key or provider is remembered, as it is for the length of a batch. */
    private static final long PERIOD_SECONDS = 10;

    private final Catalog catalog;
    private final Blobs blobs;
    private final Optional<ModelRef> defaultJudge;
    private final Optional<ModelRef> defaultVision;
    private final Coalescer<UUID, Masks> masks;

    Questions(Catalog catalog, Blobs blobs, Settings settings) {
        this.catalog = catalog;
        this.blobs = blobs;
        this.defaultJudge = settings.judgeModel().map(ModelRef::parse);
        this.defaultVision = settings.vision().model().map(ModelRef::parse);
        this.masks = new Coalescer<>("request-masks", projects -> {
            Map<UUID, Masks> found = new HashMap<>();
            return project -> found.computeIfAbsent(project, catalog::masks);
        });
    }

    /** Stands in for a batch. */
    public static UUID period() {
        return new UUID(0, Instant.now().getEpochSecond() / PERIOD_SECONDS);
    }

    /** Groups the runs of requests that share a suite and a schema. */
    public static Span group(UUID project, Checks checks) {
        return Span.of(project, Hashes.idOf(project, checks.name(), checks.criteria()), 0);
    }

    /** @param pictures the members that hold base64, which a mask would spoil */
    public Field masked(UUID project, Field body, String... pictures) {
        ObjectNode texts = Json.object().<ObjectNode>setAll(body.mapping()).without(List.of(pictures));
        return body.with(masks.ask(project).mask(texts), "");
    }

    /** @param seeing whether there are screenshots */
    public Checks checks(UUID project, Field body, String defaultSuite, boolean seeing) {
        Library library = new EvaluateLibrary(
                project, period(), catalog, blobs, seeing ? defaultVision.or(() -> defaultJudge) : defaultJudge);
        List<Criterion> criteria = new ArrayList<>(body.get("goal").list(goal -> Criterion.goal(goal.text())));
        if (criteria.size() > 1) {
            throw body.get("goal").mustBe("text");
        }
        Field rubric = body.get("rubric");
        criteria.addAll(rubric.value().isTextual() ? library.criteria(rubric) : CriteriaReader.read(rubric));
        List<String> names = criteria.stream().map(Criterion::name).toList();
        if (names.lastIndexOf("goal") > 0 && body.get("goal").present()) {
            throw rubric.problem("has a criterion named 'goal', which is the name of the goal's own.");
        }
        List<Rule> rules = RuleReader.read(body.get("rules"), names);
        if (criteria.isEmpty() && rules.isEmpty()) {
            throw body.at("there is nothing to check. Give a goal, a rubric or rules.");
        }
        Field judge = body.get("judge");
        if (seeing
                && !criteria.isEmpty()
                && !judge.get("model").present()
                && !judge.get("models").present()
                && library.defaultJudge().isEmpty()) {
            throw judge.at("there is no model to look at screenshots. Add judge.model, or set REHEARSE_VISION_MODEL.");
        }
        return new Checks(
                body.get("suite").orElse(Field::label, defaultSuite),
                rules,
                Map.of(),
                criteria,
                criteria.isEmpty() ? null : JudgeReader.read(judge, library, Field::text),
                Limits.DEFAULT.judgeTime(),
                1,
                Gate.DEFAULT,
                List.of(),
                false);
    }

    /** For a stored run with screenshots: a judge that is only the platform's default gives way to its vision model. */
    public Checks seeing(Checks checks) {
        return defaultVision
                .filter(vision -> checks.judge() != null
                        && checks.judge().models().equals(defaultJudge.stream().toList()))
                .map(checks::judgedBy)
                .orElse(checks);
    }
}
