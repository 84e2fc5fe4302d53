// Package pipeline runs annotators over corpora of any size, as jobs that can go
// on after an interruption.
//
// A [Job] takes documents, such as those of [corpusio.Files.Scan], and writes them
// annotated in any format. [StartJob] finds what is wrong with the output, so call
// it before loading models. [Job.Run] then does the work.
//
// On their way to a file or a folder, the results go to a journal beside it, named
// with ".partial" added. After a kill at any moment, a job with Resume goes on from
// there, and neither repeats nor loses a document. It refuses if the input or the
// [Identity] of the annotator has changed.
package pipeline
