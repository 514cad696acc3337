package dev.rehearse.platform.access;

import dev.rehearse.core.text.Words;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.PathItem;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;
import org.eclipse.microprofile.openapi.models.responses.APIResponses;
import org.jboss.resteasy.reactive.ResponseStatus;

/**
 * Adds to each operation of the OpenAPI document what only its method shows: its status, its body, and an {@code x-role}, which is a
 * role, {@code platform} or {@code token}.
 */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class PublishedOperations implements OASFilter {
    @Override
    public PathItem filterPathItem(PathItem path) {
        path.getOperations().forEach((verb, operation) -> publish(verb.name(), operation));
        return path;
    }

    /** The operation's id arrives as PACKAGE.CLASS_METHOD. */
    private static void publish(String verb, Operation operation) {
        String[] id = operation.getOperationId().split("_", 2);
        Class<?> resource = load(id[0]);
        List<Method> methods = Stream.of(resource.getMethods())
                .filter(method -> method.getName().equals(id[1]))
                .toList();
        if (methods.size() != 1) {
            throw new IllegalStateException(
                    operation.getOperationId() + " must be one public method, with a name of its own");
        }
        publishStatus(operation, methods.getFirst());
        publishBody(verb, operation);
        Requirement needed = Requirement.of(resource, methods.getFirst(), verb);
        operation.setOperationId(resource.getSimpleName().replace("Resource", "") + "_" + id[1]);
        operation.addExtension(
                "x-role",
                resource.isAnnotationPresent(Anonymous.class)
                        ? "token"
                        : needed.platformKey() ? "platform" : Words.name(needed.role()));
    }

    private static void publishStatus(Operation operation, Method method) {
        ResponseStatus status = method.getAnnotation(ResponseStatus.class);
        APIResponses responses = operation.getResponses();
        APIResponse guessed = responses.getAPIResponse("200");
        if (status != null && guessed != null) {
            responses.removeAPIResponse("200");
            responses.addAPIResponse(Integer.toString(status.value()), guessed);
        }
    }

    /** Bodies are taken as bytes. Vert.x's own parameters would be mistaken for one. */
    private static void publishBody(String verb, Operation operation) {
        if (operation.getRequestBody() != null) {
            operation.setRequestBody(
                    verb.startsWith("P")
                            ? operation
                                    .getRequestBody()
                                    .content(OASFactory.createContent()
                                            .addMediaType(
                                                    "application/octet-stream",
                                                    OASFactory.createMediaType()
                                                            .schema(OASFactory.createSchema()
                                                                    .addType(Schema.SchemaType.STRING)
                                                                    .format("binary"))))
                            : null);
        }
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
