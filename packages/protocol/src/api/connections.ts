export interface ConnectionRoutes {}
