import java.io.FileReader;
import java.util.Timer;
import java.util.TimerTask;
import weka.classifiers.Classifier;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints the seconds that Weka takes to fit and score ten folds, without reading them. */
public class TenFolds {
  static final int LIMIT_SECONDS = 600;

  static Classifier learner(String name) {
    AdaBoostM1 boosted = new AdaBoostM1();
    if (name.equals("boosted-c45")) boosted.setClassifier(new J48());
    return switch (name) {
      case "bayes" -> new weka.classifiers.bayes.NaiveBayes();
      case "logistic" -> new weka.classifiers.functions.Logistic();
      case "c45" -> new J48();
      case "svm" -> new weka.classifiers.functions.SMO();
      default -> boosted;
    };
  }

  public static void main(String[] args) throws Exception {
    Instances[][] folds = new Instances[10][2];
    for (int fold = 0; fold < 10; fold++) {
      for (int side = 0; side < 2; side++) {
        Instances rows = new Instances(new FileReader(args[1] + (side == 0 ? "/train" : "/test") + fold + ".arff"));
        rows.setClassIndex(rows.numAttributes() - 1);
        folds[fold][side] = rows;
      }
    }
    new Timer(true).schedule(new TimerTask() {
      public void run() {
        System.out.println(LIMIT_SECONDS + " stopped, so the ratio is a lower bound");
        System.exit(0);
      }
    }, LIMIT_SECONDS * 1000L);
    long started = System.nanoTime();
    double right = 0, tested = 0;
    for (Instances[] fold : folds) {
      Classifier classifier = learner(args[0]);
      classifier.buildClassifier(fold[0]);
      for (int row = 0; row < fold[1].numInstances(); row++, tested++) {
        if (classifier.classifyInstance(fold[1].instance(row)) == fold[1].instance(row).classValue()) right++;
      }
    }
    System.out.printf(java.util.Locale.ROOT, "%f accuracy %.3f%n", (System.nanoTime() - started) / 1e9, right / tested);
  }
}
