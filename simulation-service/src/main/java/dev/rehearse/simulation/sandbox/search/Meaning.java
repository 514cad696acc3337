package dev.rehearse.simulation.sandbox.search;

import dev.rehearse.models.Embedder;

/**
 * What a search by meaning needs.
 *
 * @param cacheScope names the project, the connection's URL and the model: vectors are shared only within it
 */
public record Meaning(String cacheScope, Embedder embedder) {}
