export interface InlineRoutes {}
