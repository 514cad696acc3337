package dev.rehearse.core.suite;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.expression.Expression;
import dev.rehearse.core.input.Field;
import dev.rehearse.core.shape.Shape;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sandbox's mock API and queues, which answer from the run's state. */
public record MockApi(
        int port, List<Route> routes, @Nullable GraphQl graphql, List<MessageQueue> queues) {

    public static final int DEFAULT_PORT = 18080;
    public static final Duration DEFAULT_VISIBILITY = Duration.ofSeconds(30);

    static final Shape SHAPE = new Shape.Either(Shape.Plain.FLAG, MockApiReader.KEYS);

    /**
     * Answers a route, a GraphQL field or a message.
     *
     * @param mock named for what it answers
     * @param failureStatuses one for each of the mock's failures
     * @param publish the message to send, by queue
     */
    public record Handler(Tool mock, List<Integer> failureStatuses, SortedMap<String, Expression> publish) {}

    /**
     * @param segments of the path, where one in braces is a parameter
     * @param status of a success, where the suite chose one
     */
    public record Route(
            String method, List<String> segments, @Nullable Integer status, Handler handler) {

        public static Optional<String> parameter(String segment) {
            return segment.startsWith("{") ? Optional.of(segment.substring(1, segment.length() - 1)) : Optional.empty();
        }
    }

    /** @param resolvers by Type.field */
    public record GraphQl(String schema, SortedMap<String, Handler> resolvers) {

        /** The argument in which the resolver of a field below the root gets the object that has the field. */
        public static final String PARENT = "parent";
    }

    public record MessageQueue(
            String name, Duration visibility, @Nullable QueueConsumer consumer) {}

    public record QueueConsumer(Duration after, Handler handler) {}

    /** @param api true or a mapping */
    public static MockApi read(Field api, SuiteBundle files, List<Tool> tools) {
        return new MockApiReader(api, files, tools).read();
    }

    static Stream<JsonNode> references(JsonNode api) {
        return Stream.of(api.at("/graphql/schema/file"));
    }
}
