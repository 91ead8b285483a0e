/** Takes files that are dropped on an element. Spread `handlers` on it. */
export class FileDrop {
  /** Files are being dragged over it. */
  over = $state(false)
  readonly handlers: Record<'ondragover' | 'ondragleave' | 'ondrop', (event: DragEvent) => void>

  constructor(onfiles: (transfer: DataTransfer) => void) {
    this.handlers = {
      ondragover: (event) => {
        this.over = event.dataTransfer?.types.includes('Files') ?? false
        if (this.over) event.preventDefault()
      },
      ondragleave: ({ currentTarget, relatedTarget }) => {
        this.over &&= (currentTarget as Node).contains(relatedTarget as Node | null)
      },
      ondrop: (event) => {
        this.over = false
        if (!event.dataTransfer?.files.length) return
        event.preventDefault()
        onfiles(event.dataTransfer)
      },
    }
  }
}
