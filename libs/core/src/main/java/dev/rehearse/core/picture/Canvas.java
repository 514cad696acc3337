package dev.rehearse.core.picture;

import dev.rehearse.core.input.BadInput;
import dev.rehearse.core.input.Footprint;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Scales and encodes pixels, and keeps those of large pictures from filling the heap together. */
public final class Canvas {
    private static final int PIXELS_A_PERMIT = 1 << 20;
    /** Four channels of 16 bits. */
    private static final int MOST_BYTES_A_PIXEL = 8;

    private static final int PERMITS =
            (int) (Math.min(2 * Picture.MAX_PIXELS, Footprint.ROOM / MOST_BYTES_A_PIXEL) / PIXELS_A_PERMIT) + 2;
    private static final Semaphore ROOM = new Semaphore(PERMITS, true);

    private Canvas() {}

    /**
     * Waits until there is room to decode so many pixels.
     *
     * @throws BadInput if the heap could never hold them
     */
    public static <T> T withRoomFor(long pixels, Supplier<T> work) {
        if (pixels * MOST_BYTES_A_PIXEL > Footprint.ROOM) {
            throw new BadInput(Footprint.tooMuch(pixels * MOST_BYTES_A_PIXEL) + ".");
        }
        int permits = (int) Math.min(PERMITS, pixels / PIXELS_A_PERMIT + 1);
        ROOM.acquireUninterruptibly(permits);
        try {
            return work.get();
        } finally {
            ROOM.release(permits);
        }
    }

    /** By halves, since one long step would skip pixels and lose thin lines. What is transparent becomes white. */
    public static BufferedImage scaled(BufferedImage image, int width, int height) {
        BufferedImage next = new BufferedImage(
                Math.max(width, image.getWidth() / 2),
                Math.max(height, image.getHeight() / 2),
                BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D brush = next.createGraphics();
        brush.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        brush.drawImage(image, 0, 0, next.getWidth(), next.getHeight(), Color.WHITE, null);
        brush.dispose();
        return next.getWidth() == width && next.getHeight() == height ? next : scaled(next, width, height);
    }

    public static byte[] png(BufferedImage image) {
        return encoded(image, "png", 0.5f);
    }

    /** Several times quicker to write than a PNG, and at this quality its text is as readable. */
    public static byte[] jpeg(BufferedImage image) {
        return encoded(image, "jpeg", 0.92f);
    }

    private static byte[] encoded(BufferedImage image, String format, float quality) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam options = writer.getDefaultWriteParam();
        options.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        options.setCompressionQuality(quality);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (ImageOutputStream content = new MemoryCacheImageOutputStream(file)) {
            writer.setOutput(content);
            writer.write(null, new IIOImage(image, null, null), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            writer.dispose();
        }
        return file.toByteArray();
    }
}
