declare namespace App {
  interface PageState {
    /** The note that was in front on the branch that the writer has come from. */
    noteId?: string
  }
}
