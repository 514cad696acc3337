package dev.rehearse.simulation.sandbox.search;

import org.apache.lucene.util.VectorUtil;

/**
 * An embedding in a byte for each dimension, which is a quarter of its size and keeps cosines to about three places.
 *
 * @param scale what makes the values a vector of length 1
 */
record Direction(byte[] values, float scale) {
    static Direction of(float[] vector) {
        float largest = Float.MIN_NORMAL;
        for (float value : vector) {
            float size = Math.abs(value);
            largest = size > largest ? size : largest;
        }
        byte[] values = new byte[vector.length];
        for (int index = 0; index < vector.length; index++) {
            values[index] = (byte) Math.round(vector[index] / largest * Byte.MAX_VALUE);
        }
        int squared = VectorUtil.dotProduct(values, values);
        return new Direction(values, squared == 0 ? 0 : (float) (1 / Math.sqrt(squared)));
    }

    int dimensions() {
        return values.length;
    }

    float at(int dimension) {
        return values[dimension] * scale;
    }

    float cosine(Direction other) {
        return VectorUtil.dotProduct(values, other.values) * scale * other.scale;
    }
}
